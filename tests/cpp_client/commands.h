#pragma once

// Runs each line of standard input as a call of the library, and answers it with a line of JSON.
void run_commands();
