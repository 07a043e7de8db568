// Hands the viewer's own phrases to test_languages.py.

import { t } from "../../site_templates/viewer/phrases";

Object.assign(window, { t });
