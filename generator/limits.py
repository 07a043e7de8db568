"""Limits well above real use. Input past one is refused quickly; docs/spec.md lists them."""

DOCUMENTS = 250_000
DOCUMENT_CHARACTERS = 5_000_000
GRID_SIDE = 100
REGIONS = 60
CHAIN_STEPS = 32
PINS = 1_000
TOPICS = 100
TOPIC_WORDS = 200  # of one topic
VARIANTS = 5_000
QUERIES = 200
SPEC_BYTES = 1_000_000

# Sizes are counted after decompression.
TABLE_BYTES = 1_000_000_000
COLUMNS = 2_000  # different keys in a JSON table
SHEET_CELLS = 30_000_000  # of a sheet, from A1 to its last filled row and column
SPARSE_SHEET_CELLS, CELLS_A_FILLED_ONE = 2_000_000, 30  # and no more than the one, plus the other for each
FILE_BYTES = 100_000_000  # one local document, URL list or feed
HTML_TAGS = 500_000  # in one document
WORD_TAGS = 3_000_000  # in the XML of one Word document
BIBTEX_GROWTH = 20  # how many times its size a file may become through `@string` and `crossref`
PAGE_BYTES = 10_000_000
LISTING_BYTES = 52_428_800  # a fetched feed, sitemap or search reply; the sitemap protocol's own limit
ROBOTS_BYTES = 524_288  # the rest of a longer robots.txt is ignored
SITEMAP_DEPTH = 4
SITEMAPS = 2_000
REDIRECTS = 10
RETRY_AFTER_SECONDS = 60
CRAWL_DELAY_SECONDS = 60
CACHE_SPARE_BYTES = 500_000_000  # of .somsite/, beyond what the latest build used
NETLIFY_BYTES, CLOUDFLARE_BYTES = 10**7, 25 * 2**20  # the largest files that these hosts take


def published_bytes(documents: int) -> int:
    """The size that a map's page aims to stay under."""
    return NETLIFY_BYTES if documents <= 20_000 else CLOUDFLARE_BYTES
