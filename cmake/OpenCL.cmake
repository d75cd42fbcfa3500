# OpenCL is loaded at run time, so a build needs only its headers. This leaves has_opencl.
set(has_opencl FALSE)
if(NOT CAPSYNC_OPENCL STREQUAL "OFF")
  find_path(OPENCL_INCLUDE_DIR CL/cl.h)
  if(OPENCL_INCLUDE_DIR)
    set(has_opencl TRUE)
    list(APPEND dependency_includes ${OPENCL_INCLUDE_DIR})
  elseif(NOT CAPSYNC_OPENCL STREQUAL "AUTO")
    message(FATAL_ERROR "CAPSYNC_OPENCL is on, but CL/cl.h is not found")
  endif()
endif()
if(NOT has_opencl)
  message(STATUS "OpenCL is off or its headers are not found: --gpu is refused")
endif()

# Compiles the text of a kernel into a target, as the array `symbol`. `input` is relative to `root`.
function(embed_kernel target root input symbol)
  file(GLOB_RECURSE included CONFIGURE_DEPENDS ${root}/*.h ${root}/*.cl)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedKernel.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${script} ${included} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DINPUT=${input} -DSYMBOL=${symbol}
                             -DOUTPUT=${output} -P ${script})
  target_sources(${target} PRIVATE ${output})
endfunction()
