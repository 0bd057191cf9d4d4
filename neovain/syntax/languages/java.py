"""Java."""

import re

from neovain.syntax.language import Language, paths, words


class Java(Language):
    suffixes = ["java"]
    family = ["java", "kotlin"]
    functions = paths("""method_declaration constructor_declaration compact_constructor_declaration
        annotation_type_element_declaration lambda_expression""")
    types = paths("""class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration""")
    values = paths("""field_declaration:declarator/name constant_declaration:declarator/name
        enum_constant""")
    bodies = words("""program block class_body interface_body constructor_body annotation_type_body
        enum_body_declarations switch_block""")
    lists = words("enum_body")
    headed = words("switch_block_statement_group")
    arms = words("enum_body_declarations")
    has_enum_members = True
    header = r"package |import "
    opening = r"package [\w.]+;?$"
    has_braces = True
    has_overloads = True
    keywords = words("""abstract assert boolean break byte case catch char class const continue
        default do double else enum extends false final finally float for goto if implements import
        instanceof int interface long native new null package private protected public return short
        static super switch synchronized this throw throws transient true try void volatile
        while""")
    letter = r"[\w$]"
    scopes = """block constructor_body for_statement catch_clause try_with_resources_statement
        switch_block switch_rule"""
    member_lists = "class_body|enum_body|interface_body|annotation_type_body"
    nested = "parenthesized_expression|binary_expression|scoped_identifier"
    fields = "record_declaration/formal_parameters/formal_parameter.name"
    parameters = f"""{fields} lambda_expression.parameters
        */type_parameters/type_parameter/=type_identifier
        if_statement.condition/**/instanceof_expression.name"""
    loop_variables = "enhanced_for_statement.name"
    hoisted = f"""{"|".join(types)}.name
        method_declaration|annotation_type_element_declaration|enum_constant.name
        field_declaration|constant_declaration/variable_declarator.name"""
    declared = """variable_declarator|formal_parameter|catch_formal_parameter|resource.name
        instanceof_expression.name type_pattern|record_pattern_component/=identifier
        inferred_parameters"""
    imports = "import_declaration>;/scoped_identifier.name"
    literal_keys = "element_value_pair.key"
    unrelated = "labeled_statement|break_statement|continue_statement package_declaration/**"
    dots = ". ::"
    spaces = {
        "type": f"""=type_identifier {"|".join(types)}.name annotation|marker_annotation.name
            constructor_declaration|compact_constructor_declaration.name scoped_identifier""",
        "method": """method_declaration|method_invocation|annotation_type_element_declaration.name
            method_reference<:: element_value_pair.key""",
        "value method": fields,
    }
    forbids_shadowing = has_implicit_self = has_exact_types = file_names_class = True
    heritage = "superclass interfaces extends_interfaces"
    constructions = paths("object_creation_expression:type cast_expression:type")
    override_mark = r"@Override\b"
    well_known = """clone equals finalize hashCode main readObject readResolve serialVersionUID
        toString writeObject writeReplace"""
    exposed = r"\bnative\b.* NAME\("
    library_roots = "java javax kotlin"
    templates = "jsp groovy scala"
    package = r"package ([\w.]+)"
    grammar_gaps = {
        r"\b(?:\w+\.)+(?=[A-Z]\w*\()": "",  # a record pattern with a qualified name
        r"(?<=case )final |(?<=import )module |\w+ _, (?=[\w.]+ _\b)|@\w+ (?=\.\.\.)": "",
        r"\b(?:super|this)(?=\()": "x",  # after other statements
    }

    def other_spellings(self, name: str) -> list[str]:
        """Kotlin and Lombok turn accessors into properties, and properties into accessors."""
        if accessor := re.fullmatch(r"[gs]et([A-Z])(.*)", name):
            return [accessor[1].lower() + accessor[2]]
        return [prefix + name[0].upper() + name[1:] for prefix in ("get", "set", "is")]
