gridproof_component(replay USES ir support fmt::fmt)
