"""How every form is drawn: `{{ form }}` for all of it, `{{ form.name.as_field_group }}` for one."""

from django.forms.renderers import DjangoTemplates


class Renderer(DjangoTemplates):
    form_template_name = "frontend/forms/form.html"
    field_template_name = "frontend/forms/field.html"
