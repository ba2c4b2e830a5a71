//! Where schemars has a form that validators or generators stumble over, this writes a plainer one.

use schemars::Schema;
use serde_json::{Value, json};

pub(super) fn respell(schema: &mut Schema) {
    bound_integer(schema);
    simplify_list(schema);
    list_words(schema);
    set_reference_apart(schema);
}

/// schemars gives an integer's width as a format, such as `uint32`. JSON Schema has no such formats,
/// and a strict validator refuses them.
fn bound_integer(schema: &mut Schema) {
    if schema.remove("format").is_some_and(|format| format == "uint32")
        && schema.get("maximum").is_none()
    {
        schema.insert("maximum".into(), u32::MAX.into());
    }
}

/// TypeScript's generator does not read `prefixItems`. Python's makes a numbered class of each
/// item that has bounds, so those that only come from an integer's width are left out.
fn simplify_list(schema: &mut Schema) {
    let tuple = schema.get("prefixItems").and_then(Value::as_array);
    if let Some(item) =
        tuple.and_then(|it| it.first().filter(|&first| it.iter().all(|it| it == first)))
    {
        schema.insert("items".into(), item.clone());
        schema.remove("prefixItems");
    }
    if let Some(item) = schema.get_mut("items").filter(|item| item.get("format").is_some()) {
        *item = json!({"type": item["type"]});
    }
}

/// A choice of constants becomes one `enum`, whose description says what each means.
fn list_words(schema: &mut Schema) {
    let choices = schema.get("oneOf").and_then(Value::as_array);
    let Some(choices) = choices.filter(|it| it.iter().all(|it| it["const"].is_string())) else {
        return;
    };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let meaning =
        |it: &Value| format!("\n- `{}`: {}", text(&it["const"]), text(&it["description"]));
    let summary = schema.get("description").map(text).unwrap_or_default();
    *schema = schemars::json_schema!({
        "description": format!("{summary}\n{}", String::from_iter(choices.iter().map(meaning))),
        "type": "string",
        "enum": Vec::from_iter(choices.iter().map(|choice| &choice["const"])),
    });
}

/// Anything beside a reference, even a description, gets TypeScript a numbered copy of the type.
fn set_reference_apart(schema: &mut Schema) {
    if schema.as_object().is_some_and(|keywords| keywords.len() > 1)
        && let Some(reference) = schema.remove("$ref")
    {
        schema.insert("anyOf".into(), json!([{"$ref": reference}]));
    }
}
