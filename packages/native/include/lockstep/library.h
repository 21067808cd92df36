// Opens a driver at run time, so that building needs no SDK.
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>

#ifdef _WIN32
#include <windows.h>
#define DRIVER_CALL __stdcall
#else
#include <dlfcn.h>
#define DRIVER_CALL
#endif

namespace lockstep {

// Never closed: drivers keep threads and exit handlers that outlive their last caller.
class Library {
 public:
  // Opens the first of `names` that loads.
  explicit Library(std::initializer_list<const char*> names) {
    std::string reasons;
    for (const char* name : names) {
#ifdef _WIN32
      if ((handle_ = LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS))) return;
      const std::string reason = std::string(name) + ": error " + std::to_string(GetLastError());
#else
      if ((handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL))) return;
      const std::string reason = dlerror();
#endif
      reasons += (reasons.empty() ? "" : "; ") + reason;
    }
    throw std::runtime_error(reasons);
  }

  void* find(const char* name) const {
#ifdef _WIN32
    void* symbol = reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
#else
    void* symbol = dlsym(handle_, name);
#endif
    if (!symbol) throw std::runtime_error(std::string("the driver is too old: it lacks ") + name);
    return symbol;
  }

 private:
  void* handle_ = nullptr;
};

// Node unloads an addon with the worker that loaded it, while a queue's thread may still be running its code.
inline void keepAddonLoaded() {
  static const char anchor = 0;
#ifdef _WIN32
  HMODULE self;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &anchor, &self);
#else
  Dl_info self;
  if (dladdr(&anchor, &self)) dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
#endif
}

}  // namespace lockstep
