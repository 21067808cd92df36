# The settings that every addon shares. src/build-addon.ts defines the two include directories.
{
  "target_defaults": {
    "include_dirs": ["<(shared_include)", "<(napi_include)"],
    "defines": [
      "NAPI_VERSION=8",
      "NAPI_CPP_EXCEPTIONS",
      "NODE_ADDON_API_CPP_EXCEPTIONS_ALL",
      "NODE_ADDON_API_DISABLE_DEPRECATED",
      "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"
    ],
    "cflags_cc!": ["-fno-exceptions"],
    "cflags_cc": ["-O2", "-fexceptions", "-fvisibility=hidden"],
    "xcode_settings": {
      "GCC_ENABLE_CPP_EXCEPTIONS": "YES",
      "GCC_SYMBOLS_PRIVATE_EXTERN": "YES"
    },
    "msvs_settings": { "VCCLCompilerTool": { "ExceptionHandling": 1 } },
    "conditions": [
      ["OS=='linux'", { "libraries": ["-ldl"], "ldflags": ["-s"] }],
      ["OS=='win'", { "defines": ["NOMINMAX", "WIN32_LEAN_AND_MEAN"], "defines!": ["_HAS_EXCEPTIONS=0"] }]
    ]
  }
}
