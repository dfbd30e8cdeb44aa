galley_layer(kinds/builtin USES steps kinds/animation kinds/atlas kinds/environment kinds/material kinds/mesh kinds/skeleton kinds/texture)
add_library(galley::kinds ALIAS galley_kinds_builtin)
