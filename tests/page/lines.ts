// Hands the viewer's plain form and its lines to test_search.py.

import { plainLines } from "../../site_templates/viewer/search/lines";
import { spacedOut } from "../../site_templates/viewer/search/patterns";
import { plain } from "../../site_templates/viewer/search/query";

Object.assign(window, { plain, plainLines, spacedOut });
