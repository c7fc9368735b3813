gridproof_component(verify USES specs frontend encoder replay report llvm_support fmt::fmt)
# The cache tells one build of the program from another by this ID.
target_link_options(verify INTERFACE LINKER:--build-id)
