//! Reading markup: tags, attributes, text, and where elements end.
