package market

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize = 2 << 30
	readChunk   = 16 << 20
)

// loadText returns a file's content as UTF-8. The whole of it is held because
// its date order and decimal mark may show only on its last row.
func loadText(ctx context.Context, path string, size int64) ([]byte, error) {
	tooLarge := place{file: path}.errorf("the file is larger than 2 GB; split it into several")
	if size > maxFileSize {
		return nil, tooLarge
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer f.Close()

	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	for more := true; more; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		_, err := io.CopyN(content, f, readChunk)
		if more = err == nil; !more && !errors.Is(err, io.EOF) {
			return nil, fileError(path, err)
		}
		if kind := binaryKind(content.Bytes()); kind != "" {
			return nil, place{file: path}.errorf("this is %s, which this version does not read; save the bars as CSV", kind)
		}
		if int64(content.Len()) > maxFileSize {
			return nil, tooLarge
		}
	}
	text, err := decode(content.Bytes())
	if err != nil {
		return nil, fileError(path, err)
	}
	return text, nil
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// binaryKind names the format of a file that is not text, and is otherwise "".
func binaryKind(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return "a workbook or a zip archive"
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return "a gzip archive"
	case bytes.HasPrefix(data, []byte("PAR1")):
		return "a Parquet file"
	case !isUTF16(data) && bytes.IndexByte(data[:min(len(data), 1024)], 0) >= 0:
		return "a binary file"
	}
	return ""
}

// decode turns UTF-16 or Windows-1252 into UTF-8, and drops what would confuse
// a CSV reader: a byte-order mark, DOS's end mark and old Mac line ends.
func decode(data []byte) (text []byte, err error) {
	text = bytes.TrimPrefix(data, []byte("\ufeff"))
	if isUTF16(text) {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	} else if !utf8.Valid(text) {
		text, err = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	text = bytes.TrimSuffix(text, []byte("\x1a"))
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.Contains(bytes.TrimRight(first, "\r"), []byte("\r")) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, err
}
