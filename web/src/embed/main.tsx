import { Engine } from "../engine/client";

new Engine();
