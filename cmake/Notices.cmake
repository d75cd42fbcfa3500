# A program that holds a library's code may be passed on only with that library's licence notice.
find_program(DPKG_QUERY dpkg-query)

# Sets `result` to the copyright file of the Debian package that owns the archive, and then the
# common licence texts that it refers to. It is empty unless all of them are there.
function(find_notice archive result)
  set(${result} "" PARENT_SCOPE)
  if(NOT DPKG_QUERY)
    return()
  endif()
  get_filename_component(archive "${archive}" REALPATH)
  execute_process(COMMAND ${DPKG_QUERY} --search "${archive}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX REPLACE ":.*" "" package "${owner}")
  set(copyright "/usr/share/doc/${package}/copyright")
  if(NOT package OR NOT EXISTS "${copyright}")
    return()
  endif()
  file(READ "${copyright}" notice)
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" texts "${notice}")
  foreach(text IN LISTS texts)
    if(NOT EXISTS "${text}")
      return()
    endif()
  endforeach()
  set(${result} "${copyright}" ${texts} PARENT_SCOPE)
endfunction()

# Installs the archive's notice in a folder that is named after its package.
function(install_notice archive)
  find_notice("${archive}" files)
  if(NOT files)
    message(WARNING "${archive} is linked in, and its licence notice was not found. "
                    "Add the notice to any package that you pass on.")
    return()
  endif()
  list(GET files 0 copyright)
  string(REGEX REPLACE ".*/([^/]+)/copyright" "\\1" package "${copyright}")
  foreach(file IN LISTS files)
    # Some of these are symbolic links, which would be installed as such.
    get_filename_component(target "${file}" REALPATH)
    get_filename_component(name "${file}" NAME)
    install(FILES "${target}" RENAME ${name} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/${package})
  endforeach()
endfunction()
