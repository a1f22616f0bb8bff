"""The limits, thresholds and weights of ``infer``. Sizes count letters, without white space."""

# How much is read.
MOST_PAGES = 8
# All the pages test an anchor, but only the first few suggest any.
MOST_PROPOSING_PAGES = 5
MOST_ROWS = 30
# Elements that are built and placed alike suggest the same anchors, so only the first few are asked.
MOST_PROPOSERS = 12

# How much is kept.
MOST_PAGE_FIELDS = 40
# The markup keeps so many, however many the page's data has given.
FEWEST_PAGE_FIELDS = 20
MOST_PAGE_LISTS = 8
MOST_ROW_FIELDS = 15
MOST_NESTED_FIELDS = 5
MOST_RULES_TRIED = 6
MOST_LABEL_RULES_TRIED = 16
# The share of its values that a rule must give back when the real matcher runs it.
LEAST_AGREEMENT = 0.7
# The share of the regions that must have a field with no label.
LEAST_COVERAGE = 0.4

# Labels. Words that are not marked as a label must be in this share of the regions to count as one.
USUAL_SHARE = 0.8
LONGEST_LABELLED_VALUE = 3000
MOST_CHILDREN_OF_A_VALUE = 100
LONGEST_VALUE_OF_LINES = 200
DOUBT_OF_UNMARKED_LABEL = 1.5
# A label that comes this often in a region belongs to the rows of a list.
LABELS_OF_A_LIST = 3

# Anchors.
MOST_TAGS_KNOWN = 12
MOST_TAGS = 4
MOST_ANCESTORS = 8
MOST_SCOPES = 3
MOST_STEPS = 3
MOST_SKIPPED = 3
# A tag that fits more elements than this says too little to be a scope on its own.
MOST_FITS_OF_A_SCOPE = 12
# A tag with no more doubt than this has a name that was given on purpose.
NAMED = 1.5
# The doubt of an anchor is that of its best tag, plus these.
DOUBT_OF_LABEL = 1.0
DOUBT_OF_SCOPE = 0.7
DOUBT_PER_TAG = 0.2
DOUBT_PER_STEP = 0.5
DOUBT_PER_LEVEL = 0.03
DOUBT_PER_SKIPPED = 0.6
DOUBT_OF_ANY_SITE = 1.5
DOUBT_OF_LATER_FITS = 0.8
DOUBT_OF_TWINS = 1.4
DOUBT_OF_VARYING_TWINS = 2.5
DOUBT_OF_ABSENCE = 4.0
DOUBT_OF_OTHER_PATHS = 3.0
DOUBT_OF_WIDTH = 1.5
DOUBT_OF_PART = 0.5
DOUBT_OF_MISSED_MEMBERS = 3.0
MOST_DOUBT = 6.5

# Elements.
LONGEST_COMPOUND = 80
SHORTEST_PROSE = 150
PARAGRAPHS_OF_AN_ARTICLE = 4
SHAPE_SIZE = 40
# Two elements are alike if they share this much of their shapes, and a group if this share of it is.
ALIKE = 0.4
ALIKE_SHARE = 0.7
# They are built the same if they share more than this.
SAME = 0.6
# Up to this many siblings, the same number in every region, are layout and not a list.
MOST_FIXED_SIBLINGS = 6
# What stands in the members of a list as long as this is theirs, even if it has a label.
LONG_LIST = 5

# What makes a field worth having.
WORTH_OF_COVERAGE = 2.0
WORTH_OF_NAME = 2.0
WORTH_OF_NEARNESS = 2.0
WORTH_OF_HEADLINE = 3.0
COST_OF_ATTRIBUTE = {"href": 2.5, "src": 0.5}
COST_OF_LATENESS = 1.0
COST_OF_DOUBT = 0.3
COST_OF_FURNITURE = 3.0
COST_OF_ARTICLE = 3.0
LEAST_WORTH = 0.8
LEAST_WORTH_IN_A_ROW = -1.0
# Nearness to the headline has fallen by half after this many letters.
NEAR = 500
SHORTEST_HEADLINE = 3
# Words in the name of an element that holds the site's furniture, and not the page's own content.
FURNITURE = {
    *("nav", "navigation", "navbar", "menu", "header", "footer", "aside", "sidebar", "pagination", "pager"),
    *("related", "recommend", "recommendation", "recommended", "comment", "share", "sharing", "social"),
    *("banner", "promo", "cookie", "modal", "popup", "newsletter"),
}

# Finding the main list.
MOST_LISTS_TRIED = 4
MOST_SIBLINGS_IN_A_ROW = 12
MOST_TEXTS_COUNTED = 8
MOST_LETTERS_COUNTED = 300
WEIGHT_OF_FURNITURE = 0.2
# Rows of several elements must beat rows of one by this factor.
WEIGHT_OF_RUNS = 0.9
WEIGHT_OF_LABELLED_ROWS = 0.2
FEWEST_RUNS = 3
# Rows only lay out the tiles in them if each has so many, which hold this share of the text.
TILES_IN_A_ROW = 1.5
TILES_SHARE = 0.8

# Names.
MOST_WORDS_IN_A_NAME = 4
LONGEST_NAME = 40
LEVELS_OF_A_NAME = 4

# An <anywhere> is written on one line if it is no longer than this.
LINE_LENGTH = 110
