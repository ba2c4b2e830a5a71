//! Gives each kind of message a definition of its own. Generators number the ones that have no name,
//! and lose `type` where it stands beside a reference.

use serde_json::{Map, Value, json};

/// Makes the member of `union` whose `type` is `chat_log` the definition `ChatLog` + `suffix`, with
/// all of its fields. Gives the reference for each `type`.
pub(super) fn name_members(
    definitions: &mut Map<String, Value>,
    path: &str,
    union: &str,
    suffix: &str,
) -> Map<String, Value> {
    let whole = definitions[union].take();
    let (mut mapping, mut references) = (Map::new(), Vec::new());
    for member in whole["oneOf"].as_array().into_iter().flatten() {
        let content =
            member["$ref"].as_str().and_then(|it| definitions.get(it.rsplit('/').next()?));
        let parts = || [member, &whole].into_iter().chain(content);
        let properties = parts().filter_map(|part| part["properties"].as_object()).flatten();
        let required = parts().filter_map(|part| part["required"].as_array()).flatten();
        let flat = json!({
            "description": member["description"],
            "type": "object",
            "properties": Map::from_iter(properties.map(|(name, it)| (name.clone(), it.clone()))),
            "required": Vec::from_iter(required),
        });
        let tag = member["properties"]["type"]["const"].as_str().unwrap_or_default();
        let name = tag.split('_').map(capitalised).collect::<String>() + suffix;
        let reference = format!("#{path}/{name}");
        references.push(json!({"$ref": reference}));
        mapping.insert(tag.into(), reference.into());
        definitions.insert(name, flat);
    }
    definitions[union] = json!({"description": whole["description"], "oneOf": references});
    mapping
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
