glow64_add_folder(glow64_tools)
glow64_embed(profile.css profile.js)
