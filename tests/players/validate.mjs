// Usage: validate.mjs FILE. Prints each error and warning that the Khronos validator finds in a GLB.
import { readFileSync } from 'node:fs';
import validator from 'gltf-validator';

const WARNING = 1;
const report = await validator.validateBytes(Uint8Array.from(readFileSync(process.argv[2])));
for (const issue of report.issues.messages) {
  if (issue.severity <= WARNING) console.log(`${issue.pointer}: ${issue.message}`);
}
