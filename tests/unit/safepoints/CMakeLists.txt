pinwatch_test(safepoints_unit_test LABEL unit GLOB *.cc LINK cli_safepoints)
