// Prints each error that Khronos's validator finds in the files given, and exits with 1 if there is any.
const fs = require("fs");
const validator = require("gltf-validator");

(async () => {
  for (const file of process.argv.slice(2)) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
    for (const issue of report.issues.messages.filter((message) => message.severity === 0)) {
      console.log(`${file}: ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
})();
