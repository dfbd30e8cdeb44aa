galley_layer(kinds/builtin AS kinds USES steps kinds/animation kinds/atlas kinds/audio kinds/bake kinds/config kinds/environment
  kinds/level kinds/material kinds/mesh kinds/pipeline kinds/raw kinds/shader kinds/skeleton kinds/texture)
