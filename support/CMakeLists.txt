gridproof_component(support USES fmt::fmt)
