// Checks one value against the declaration of a setting or a key.
#pragma once

#include "galley/result.h"
#include "galley/setting_fields.h"

namespace galley {

/// Returns the value in the declared type: a whole number becomes a real one, and a string becomes a list of
/// one, where the type calls for that. If the value does not fit, the error says what would.
Result<SettingValue> AcceptValue(const SettingDeclaration& setting, const SettingValue& value);
Result<SettingValue> AcceptValue(const SettingSpec& spec, const SettingValue& value);

}  // namespace galley
