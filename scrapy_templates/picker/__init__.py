"""The picker: click the values on a page, and leave with a spider."""
