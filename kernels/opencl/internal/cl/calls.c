#include "calls.h"

#ifdef _WIN32
#include <windows.h>
#define CONVENTION __stdcall
#define FIND(library, name) (void *)GetProcAddress((HMODULE)(library), name)
// The flag keeps the working folder out of the search.
void *opencl_open(const char *name) { return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS); }
#else
#include <dlfcn.h>
#define CONVENTION
#define FIND dlsym
void *opencl_open(const char *name) { return dlopen(*name ? name : NULL, RTLD_LAZY | RTLD_LOCAL); }
#endif

#define DEFINE(result, name, parameters, arguments) \
  static result(CONVENTION *bound_##name) parameters; \
  result opencl_##name parameters { return bound_##name arguments; }
CALLS(DEFINE)

const char *opencl_bind(void *library) {
#define REQUIRE(result, name, parameters, arguments) \
  if (!FIND(library, "cl" #name)) return "cl" #name;
  CALLS(REQUIRE)
#define BIND(result, name, parameters, arguments) bound_##name = FIND(library, "cl" #name);
  CALLS(BIND)
  return NULL;
}
