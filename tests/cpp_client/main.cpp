#include "commands.h"

int main() {
  run_commands();
}
