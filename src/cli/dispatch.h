/* The table of commands. */
#pragma once

/* Runs the command that the arguments name, and returns the exit status. */
int dispatch(int argc, char **argv);
