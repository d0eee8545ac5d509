// Answers test_record_checks.py with the site's own modules: [[name, arguments], ...] in, results out.
import { checkRecord } from "../../services/web/site/assets/js/game/checks.js";
import * as cryptography from "../../services/web/site/assets/js/game/cryptography.js";

const QUESTIONS = { checkRecord, ...cryptography };
const asked = await new Response(Deno.stdin.readable).json();
console.log(JSON.stringify(await Promise.all(asked.map(([name, given]) => QUESTIONS[name](...given)))));
