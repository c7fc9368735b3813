gridproof_component(ir USES support fmt::fmt)
