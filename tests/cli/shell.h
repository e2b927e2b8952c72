/** Runs the real command, through the shell, in a scratch folder. */
#ifndef COBBLE_TEST_SHELL_H
#define COBBLE_TEST_SHELL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

/** For cmocka. The folder starts with copies of cave.tmx and rooms.ldtk. */
int shell_begin(void **state);
int shell_end(void **state);

/** Asserts the exit status, and gives the standard output. It lasts until the next call. */
const char *shell(int status, const char *command);

/** The same, for a command that prints JSON. The caller frees it. */
json_t *shell_json(const char *command);

/** Asserts the status, that the message has those words, and that nothing else was printed. */
void shell_refuses(int status, const char *command, const char *words);

void assert_contains(const char *whole, const char *part);

#endif
