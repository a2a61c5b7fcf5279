pinwatch_test(attach_unit_test LABEL unit GLOB *.cc LINK cli_attach cli_dump)
