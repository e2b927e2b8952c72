# cmake -DSOURCE=file -DOUTPUT=file -P embed.cmake writes the bytes of a file as a C initializer.
file(READ ${SOURCE} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(WRITE ${OUTPUT} "${bytes}\n")
