find_package(Qt6Keychain REQUIRED GLOBAL)

target_sources(ui PRIVATE AddressForm.cpp ConnectDialog.cpp Keyring.cpp)
target_link_libraries(ui PRIVATE Qt6Keychain::Qt6Keychain)
