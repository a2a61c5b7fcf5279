pinwatch_test(input_unit_tests LABEL unit GLOB *.cc LINK cli_input)
