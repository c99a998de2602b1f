find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED GLOBAL)
find_package(hwy REQUIRED GLOBAL)
find_package(tl-expected REQUIRED)

# For the files that Highway compiles once for each instruction set. Vectorising plain loops needs -O3.
set(HENGE_KERNEL_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3> -DHWY_DISABLED_TARGETS=HWY_SSSE3)

# Each folder links only to folders listed before it.
add_subdirectory(base)
add_subdirectory(net)
add_subdirectory(model)
add_subdirectory(segment)
add_subdirectory(query)
add_subdirectory(node)
add_subdirectory(client)
add_subdirectory(monitor)
add_subdirectory(diagnosis)
add_subdirectory(operations)
add_subdirectory(demo)
