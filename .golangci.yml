version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell # with no locale set, it accepts British spelling
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign
  settings:
    gocritic:
      disabled-checks:
        - dupSubExpr # x != x tests for NaN, and cgo's generated code trips it
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
