"""How much each feature of a rule counts against it.

A rule's doubt is the sum of its features times their weights, and the least doubtful rule wins. One more of
doubt makes a rule about e times less likely to be the one that holds on other pages.

Each feature has two weights. The first is reasoned. The second is the one in use, which
``benchmarks/learning/fit_weights.py`` fits to labelled pages, starting from the first and staying near it.
"""

from collections.abc import Mapping

TABLE = {
    # The anchor is the surest thing that a rule goes by. It may be the value's own tag...
    "by_itemprop": (0.3, 0.62),
    "by_property": (0.3, 0.0),
    "by_id": (0.6, 0.38),
    "by_naming_attribute": (0.9, 0.79),  # name, rel, data-testid and their like
    "by_class": (1.0, 1.0),
    "by_common_name": (1.3, 1.31),  # a class or id such as "title", which any site may have
    "by_stem": (1.3, 1.31),  # the stable part of a generated name
    "by_link_start": (1.8, 1.78),
    "by_main_heading": (1.1, 1.22),
    "by_telling_tag": (2.2, 2.2),  # h2, time, article and their like
    "by_utility_class": (2.4, 2.4),
    "by_looks": (2.5, 2.5),  # width, colour, style
    "by_generated_name": (3.0, 3.0),
    "by_bare_tag": (3.0, 3.0),
    "by_only_such_tag": (1.4, 1.4),  # in a row, the only tag of its name
    # ...or an ancestor...
    "in_named": (1.3, 1.21),  # by itemprop, id or another naming attribute
    "in_class": (1.7, 1.71),
    "in_common_name": (2.0, 2.01),
    "in_main_heading": (1.6, 1.6),
    "in_vague": (2.9, 2.82),
    # ...or what stands before the value.
    "after_marked_label": (0.1, 0.54),  # it has a colon, or is a th or dt
    "after_bold_label": (0.8, 0.92),
    "after_plain_label": (1.5, 1.44),
    "under_heading": (0.3, 0.3),
    "after_icon": (1.0, 1.0),
    "after_named_sibling": (2.1, 2.1),
    "after_words_with_colon": (0.4, 0.47),
    "after_words": (1.4, 1.58),
    "with_link_words": (1.5, 1.5),
    # Whatever a rule requires may be missing from the next page.
    "needs_tag": (0.12, 0.12),
    "needs_name": (0.05, 0.09),
    "needs_several_classes": (0.35, 0.4),
    "needs_utility_class": (0.4, 0.4),
    "needs_looks": (0.3, 0.3),
    "needs_generated_name": (1.5, 1.5),
    "needs_one_class_of_many": (0.4, 0.4),
    "needs_class_of_numbered_element": (1.5, 1.5),  # beside "post-41", classes describe that one record
    "needs_id_of_heading": (0.7, 0.7),
    "needs_long_id": (0.7, 0.7),
    "own_name_tells_of_field": (-0.6, -1.01),
    "outer_name_tells_of_field": (-0.45, -0.4),
    "label_tells_of_field": (-0.6, -0.2),
    # Ancestors.
    "levels_to_ancestor": (0.08, 0.11),
    "loose_in_ancestor": (1.5, 1.48),  # a nameless tag among much else, up to 1
    "by_position": (1.6, 1.53),
    "siblings_counted": (0.1, 0.0),
    # Labels.
    "has_label": (0.0, 0.0),
    "label_is_sentence": (1.0, 1.0),
    "label_has_number": (1.5, 1.5),
    "label_is_not_cell": (0.3, 0.3),
    "label_is_apart": (0.6, 0.79),
    "texts_after_label": (0.7, 0.7),
    "label_is_for_more": (2.0, 2.0),  # the labelled element holds much besides the value, up to 1
    "label_is_apart_from_empty_tag": (1.5, 1.5),
    "label_before_named_tag": (0.3, 0.5),
    "label_in_own_row": (-0.35, -0.35),
    # Where the value is.
    "wider_element": (0.1, 0.03),
    "wider_than_number": (1.7, 1.7),
    "in_value_attribute": (0.1, 0.0),  # href, src, content and their like
    "in_other_attribute": (0.8, 0.8),
    "in_text_for_search_engines": (0.5, 0.66),
    "in_shown_image": (0.3, 0.51),  # its address changes with its size, or is filled in later
    "in_form_control": (0.8, 0.81),
    "in_hidden_metadata": (0.4, 0.44),
    "short_value_in_attribute": (1.0, 1.0),  # it may be there by chance
    "apart_from_other_values": (0.4, 0.0),  # up to 1
    "with_page_type": (0.0, 0.0),  # metadata, on pages that declare themselves of one type
    "in_page_title": (0.5, 0.5),
    "in_page_margin": (0.5, 0.5),  # in a nav, aside or footer
    "leaves_out_parts": (0.3, 0.3),
    # Values that are part of a text.
    "part_of_text": (0.3, 0.55),
    "part_of_attribute": (0.6, 0.6),
    "text_before": (0.2, 0.29),
    "text_after": (0.3, 0.31),
    "skips_to_words": (0.6, 0.8),
    "skips_to_mark": (1.0, 1.0),
    "skips_to_space": (1.4, 1.4),
    "skips_the_rest": (0.65, 0.85),
    "ends_at_space": (1.2, 1.2),
    "greedy": (0.15, 0.15),
    "needs_digits": (2.0, 2.0),
    "open_ended": (0.9, 0.9),
    "ends_at_sibling": (0.5, 0.56),
    # Lists of values.
    "repeat_of_two_forms": (0.5, 0.5),
    "repeat_over_whole_page": (0.35, 0.3),
    "repeat_in_one_list": (0.3, 0.28),  # the next page may cut the list into several
    "repeat_in_near_ancestor": (0.25, 0.34),
    "repeat_of_parts": (0.3, 0.3),
    "cut_into_lines": (1.0, 1.0),
    "cut_of_one_value": (0.7, 0.7),  # nothing shows that several would be cut so
    "cut_at_mark": (1.0, 1.02),
    # Scripts and a page's data.
    "linked_data": (0.6, 0.94),  # JSON-LD
    "json_data": (1.6, 1.61),  # any other JSON
    "script_text": (2.6, 2.6),  # a variable, by a text pattern
    "data_untyped": (0.5, 0.69),
    "data_depth": (0.1, 0.1),  # for each key after the first
    "data_by_position": (0.9, 0.76),  # an array's last member
    "data_key_tells_of_field": (-0.5, -1.08),
    "data_part_of_string": (0.9, 0.9),
    "data_has_rivals": (0.8, 0.8),  # a later object fits too, with another value
    "data_misses_members": (1.0, 1.0),
    "data_with_headings": (0.4, 0.4),
    "data_key_like_id": (2.0, 2.0),
    "data_first_of_several": (0.6, 0.61),  # the next page may have them in another order
    "data_address": (0.6, 1.47),  # data lists a picture in several sizes and crops
    "data_key_is_field": (-0.15, -0.08),
    "data_rich_object": (-0.4, -0.4),  # in app state, the page's own object has many keys; up to 1
    "data_label": (-0.1, 0.0),  # such as "name": "Colour" beside the value
    "data_inner_type": (0.15, 0.69),
    "data_later_member": (0.6, 0.6),  # earlier members just happen not to fit
    "data_sibling_key": (0.1, 0.3),
    "data_lone_key": (0.6, 0.6),  # it asks for one key and nothing else
    "data_text_or_object": (-0.15, -0.15),
    "data_picked": (-0.1, -0.71),  # it also reads members in groups
    "data_joined": (0.2, 0.2),
    "data_lone_value_as_list": (0.3, 0.3),
    "data_subject": (-0.4, -0.75),  # the largest thing that JSON-LD describes, up to 1
    "data_site_wide": (0.5, 0.5),  # a node for the site or its frame
    "data_other_values": (-0.6, -0.88),  # the share of the record's values in the same object
    "data_short_value": (1.2, 1.2),  # it may be there by chance
    "data_name_for_prose": (0.5, 0.82),
    "data_in_code": (0.3, 0.3),  # a literal in a script
    # Lists: which elements are the rows.
    "layout_value_in_no_row": (10.0, 10.0),
    "layout_marks_clash": (10.0, 10.0),
    "layout_rows_nested": (10.0, 10.0),  # one row is a mere wrapper of another
    "layout_not_repeated": (6.0, 6.0),
    "layout_holds_several": (6.0, 6.0),  # a row holds several records of another layout
    "layout_rows_are_parts": (10.0, 10.0),  # each field was shown in another part of one record
    "layout_field_outside": (5.0, 5.0),
    "layout_attribute_outside": (2.5, 2.5),  # a link or an image is rarely a heading
    "layout_rows_unlike": (4.0, 4.0),
    "layout_log_of_repeats": (-0.8, -0.8),
    "layout_single_text": (1.5, 1.5),
    "layout_part_of_a_text": (1.5, 1.5),
    "layout_value_in_attribute": (0.5, 0.5),
    "layout_in_page_furniture": (1.5, 1.5),  # in a nav, aside, head or footer
    "layout_inside_the_repeated": (0.4, 0.4),
    "layout_tag_doubt": (0.3, 0.3),
    "layout_run": (1.0, 1.0),
    "layout_run_starts_late": (3.0, 3.0),
    "layout_run_cuts_a_record": (10.0, 10.0),
    "layout_run_by_count": (1.5, 1.5),
    "layout_run_irregular": (4.0, 4.0),
    # Lists: a field's rule.
    "in_column_by_heading": (0.0, 0.0),
    "in_column_by_position": (1.4, 1.4),
    "column_not_by_heading": (1.5, 1.5),
    "doubt_within_cell": (0.25, 0.25),
    "ending_is_optional": (-0.15, -0.15),  # the tag that ends the text may be missing
    "row_label_is_apart": (2.0, 2.0),  # a row is full of words that are the same in all rows
    "row_label_is_plain": (1.1, 1.1),
    "row_label_is_value": (2.5, 2.5),  # a date, a count or a link's text
    "row_lone_paragraph": (1.2, 1.2),
    "row_label_is_data": (6.0, 6.0),
    "row_bare_div": (1.0, 1.0),  # a wrapper that the site adds would take its place
    "row_after_sibling": (0.4, 0.4),
    "row_inside_link": (1.0, 1.0),
    "row_ignores_class": (0.7, 0.7),
    "row_place_of_another_field": (2.0, 2.0),
    "row_link_apart_from_its_text": (1.0, 1.0),
    "row_takes_another_if_missing": (1.0, 1.0),
    "doubt_in_other_rows": (8.0, 8.0),  # times the mean, over those rows, of the next section's doubts
    "doubt_in_oddest_row": (0.8, 0.8),  # one wrong value shows a rule to be wrong, however many are right
    "missing_from_any_row": (0.4, 0.4),
    # Lists: how the place that a rule finds in another row differs from the shown ones.
    "place_missing": (1.4, 1.4),  # it finds none; a place that differs by more is worse than none
    "place_worst": (3.0, 3.0),  # the most that one row can add
    "place_other_label": (1.8, 1.8),
    "place_struck_out": (1.5, 1.5),
    "place_foreign_class": (0.8, 0.8),  # one that something else has in the shown rows
    "place_other_class": (0.7, 0.7),
    "place_other_outer_class": (0.4, 0.4),
    "place_other_name": (0.6, 0.6),  # itemprop and its like
    "place_other_tag": (0.4, 0.4),
    "place_one_of_several": (0.5, 0.5),
    "place_other_words_nearby": (0.2, 0.2),
    "place_other_route": (0.25, 0.25),
    "place_other_turn": (0.1, 0.1),
    "text_much_longer": (0.7, 0.7),
    "text_other_digits": (0.4, 0.4),
    "text_lacks_shared_word": (0.25, 0.25),  # one that all the shown values have
    "text_other_link_start": (0.4, 0.4),
    "text_other_start": (0.15, 0.15),
    "text_other_shape": (0.15, 0.15),
    # Lists: the whole template, as it is written...
    "list_tag_doubt": (0.2, 0.2),
    "list_tag_fits_others": (0.4, 0.4),
    "list_two_kinds_of_row": (1.0, 1.0),
    "list_needs_utility_class": (0.6, 0.6),
    "list_needs_looks": (1.7, 1.7),
    "list_needs_generated_name": (1.8, 1.8),
    "list_holder": (0.3, 0.3),
    "list_holder_doubt": (0.1, 0.1),
    "list_holder_after_title": (0.5, 0.5),
    "list_holder_after_divider": (0.7, 0.7),  # besides that, if it is no heading
    "list_levels_to_holder": (0.02, 0.02),
    "list_fits_any_page": (1.0, 1.0),
    "list_run_is_open_ended": (1.5, 1.5),
    "list_counts_siblings": (0.1, 0.1),
    "list_anywhere": (0.15, 0.15),
    "list_has_no_key": (1.0, 1.0),  # no field is required
    "list_key_is_cells": (0.1, 0.1),
    "list_cells_optional": (0.3, 0.3),
    "list_key_is_no_name": (0.3, 0.3),
    "list_key_beside_a_name": (0.9, 0.9),  # another field is more like a name
    "list_key_doubt": (0.1, 0.1),
    "list_key_is_number": (0.4, 0.4),
    "list_key_needs_words": (0.6, 0.6),
    "list_key_is_missing": (4.0, 4.0),
    "list_loses_tried_rows": (8.0, 8.0),
    "list_heading_doubt": (0.3, 0.3),
    # ...and as it runs on the pages.
    "list_shown_value_wrong": (100.0, 100.0),
    "list_rows_lost": (20.0, 20.0),
    "list_any_row_lost": (2.0, 2.0),
    "list_values_misread": (20.0, 20.0),
    "list_strays": (15.0, 15.0),
    "list_any_stray": (1.5, 1.5),
    "list_look_alikes": (1.0, 1.0),  # records from elements that are built alike and stand elsewhere
    # What the matcher shows when it tries the rule. These only ever add doubt.
    "length": (0.2, 0.2),  # for each 100 characters
    "fits_error_page": (1.0, 1.0),
    "fits_block_page": (1.5, 1.5),
    "takes_another_if_missing": (2.0, 2.0),
    "label_slips_if_missing": (0.8, 0.8),
    "fits_a_copy_too": (0.2, 0.15),
    "reads_another_place": (1.0, 1.0),
    "label_is_a_value": (8.0, 8.0),
    "words_of_a_value": (5.0, 5.0),
    "name_from_the_record": (3.5, 3.5),
    "words_of_one_example": (1.5, 1.68),
    "words_beside_number": (0.6, 0.69),
    "words_that_others_lack": (5.0, 5.0),
    # What it finds in further rows or pages, as shares of them.
    "missing_from_others": (6.0, 6.0),
    "missing_from_any_other": (0.5, 0.5),
    "odd_in_others": (4.0, 4.0),
    "same_in_others": (4.0, 4.0),
}
REASONED = {feature: reasoned for feature, (reasoned, _) in TABLE.items()}
WEIGHTS = {feature: fitted for feature, (_, fitted) in TABLE.items()}


def doubt_of(features: Mapping[str, float]) -> float:
    return sum(WEIGHTS[feature] * amount for feature, amount in features.items())
