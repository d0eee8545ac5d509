// Adds the problems that only this browser knows to be solved.
import { bringOver, markSolved } from "../solved.js";

markSolved();
bringOver();
