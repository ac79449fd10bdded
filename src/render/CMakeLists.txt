glow64_add_folder(glow64_tools watch)
glow64_embed(watch/preview.js)
