#include "cli/command.h"

int main(int argc, char** argv) { return pinwatch::RunCommandLine(argc, argv); }
