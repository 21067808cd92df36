# Not in the package's root, where package managers would build it on every install.
{
  "includes": ["../../native/addon.gypi"],
  "targets": [{ "target_name": "addon", "sources": ["cuda.cc"] }]
}
