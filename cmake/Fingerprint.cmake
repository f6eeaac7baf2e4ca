# A script: copies the file TEMPLATE to OUTPUT, with a hash of the file INPUT for
# @hash@, and with the other variables that it is given.

file(SHA256 "${INPUT}" hash)
string(SUBSTRING "${hash}" 0 16 hash)
configure_file("${TEMPLATE}" "${OUTPUT}" @ONLY)
