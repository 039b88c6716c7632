/* `shadow-ui ask`: asks an OpenAI-compatible endpoint for a command. It is a process of its own, so
 * that the dashboard needs neither the network nor the key. */
#pragma once

/* Takes options and the user's line. Prints the command, or else why there is none and fails. */
int assistant_main(char **words);
