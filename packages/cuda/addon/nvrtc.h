// Compiles CUDA C++ where NVRTC is installed. It needs neither a driver nor a device.
#pragma once

#include <lockstep/native.h>

#include <cstdlib>

namespace cuda {

struct Nvrtc {
  using Program = void*;

  static lockstep::Library open() {
    if (const char* path = std::getenv("LOCKSTEP_NVRTC")) return lockstep::Library{path};
#ifdef _WIN32
    return lockstep::Library{"nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"};
#else
    return lockstep::Library{"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "/usr/local/cuda/lib64/libnvrtc.so"};
#endif
  }

  const lockstep::Library library = open();
#define ENTRY(name, ...) const lockstep::Entry<int(__VA_ARGS__)> name{library, #name}
  ENTRY(nvrtcCreateProgram, Program*, const char*, const char*, int, const char* const*, const char* const*);
  ENTRY(nvrtcDestroyProgram, Program*);
  ENTRY(nvrtcAddNameExpression, Program, const char*);
  ENTRY(nvrtcCompileProgram, Program, int, const char* const*);
  ENTRY(nvrtcGetLoweredName, Program, const char*, const char**);
  ENTRY(nvrtcGetProgramLogSize, Program, size_t*);
  ENTRY(nvrtcGetProgramLog, Program, char*);
  ENTRY(nvrtcGetPTXSize, Program, size_t*);
  ENTRY(nvrtcGetPTX, Program, char*);
  ENTRY(nvrtcGetCUBINSize, Program, size_t*);
  ENTRY(nvrtcGetCUBIN, Program, char*);
  ENTRY(nvrtcVersion, int*, int*);
#undef ENTRY

#ifndef _WIN32
  // NVRTC opens its built-ins by name alone, which misses them in a folder off the search path.
  Nvrtc() {
    Dl_info self;
    int major = 0, minor = 0;
    nvrtcVersion.unchecked(&major, &minor);
    if (!dladdr(reinterpret_cast<void*>(nvrtcVersion.unchecked), &self)) return;
    const std::string path = self.dli_fname, version = std::to_string(major) + "." + std::to_string(minor);
    dlopen((path.substr(0, path.rfind('/') + 1) + "libnvrtc-builtins.so." + version).c_str(), RTLD_NOW | RTLD_LOCAL);
  }
#endif
};

struct CompiledCuda {
  // The cubin is empty for a virtual architecture.
  std::string ptx, cubin;
  // By the entries as C++ spells them.
  std::map<std::string, std::string> symbols;
};

inline const Nvrtc& nvrtc() {
  try {
    static const Nvrtc loaded;
    return loaded;
  } catch (const std::runtime_error& error) {
    throw lockstep::Failure{"NVRTC does not load; install it, or give its path in LOCKSTEP_NVRTC", 0, error.what()};
  }
}

inline CompiledCuda compileCuda(const lockstep::NativeModule& module, const std::string& architecture) {
  const Nvrtc& rtc = nvrtc();
  struct Owner {
    Nvrtc::Program program = nullptr;
    ~Owner() { nvrtc().nvrtcDestroyProgram.unchecked(&program); }
  } owner;
  const auto read = [&](const auto& getSize, const auto& get) {
    size_t size = 0;
    getSize.unchecked(owner.program, &size);
    std::string bytes(size, '\0');
    if (size) get.unchecked(owner.program, bytes.data());
    return bytes;
  };
  rtc.nvrtcCreateProgram(&owner.program, module.code.c_str(), "source.cu", 0, nullptr, nullptr);
  std::vector<const char*> expressions;
  for (const std::string& entry : module.entries) {
    if (entry.rfind("_Z", 0) != 0) rtc.nvrtcAddNameExpression(owner.program, expressions.emplace_back(entry.c_str()));
  }
  const std::string target = "--gpu-architecture=" + architecture;
  std::vector<const char*> options{target.c_str()};
  for (const std::string& option : module.options) options.push_back(option.c_str());
  if (rtc.nvrtcCompileProgram.unchecked(owner.program, int(options.size()), options.data()) != 0) {
    throw lockstep::Failure{"NVRTC refused it", 0, read(rtc.nvrtcGetProgramLogSize, rtc.nvrtcGetProgramLog).c_str()};
  }
  CompiledCuda compiled{read(rtc.nvrtcGetPTXSize, rtc.nvrtcGetPTX).c_str(), read(rtc.nvrtcGetCUBINSize, rtc.nvrtcGetCUBIN), {}};
  for (const char* expression : expressions) {
    const char* symbol;
    rtc.nvrtcGetLoweredName(owner.program, expression, &symbol);
    compiled.symbols[expression] = symbol;
  }
  return compiled;
}

}  // namespace cuda
