# A script: writes a hash of the file INPUT to the C++ file OUTPUT.

file(SHA256 "${INPUT}" hash)
string(SUBSTRING "${hash}" 0 16 hash)
file(WRITE "${OUTPUT}" "extern \"C\" const char PTXFoldFingerprint[] = \"${hash}\";\n")
