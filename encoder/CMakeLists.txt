gridproof_component(encoder USES ir solver)
