galley_kind(raw)
