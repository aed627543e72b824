foreach(side IN ITEMS baseline candidate)
  benchdock_add_plugin(lucky_${side} SOURCES lucky.cpp LAYOUTS 1)
  target_compile_definitions(lucky_${side} PRIVATE IS_CANDIDATE=$<STREQUAL:${side},candidate>)
endforeach()
