"""Adding and editing lessons, in the columns that the kind's recipe names."""

from typing import Any

from django import forms

from reviewqueue.setup.forms.fields import Text
from reviewqueue.setup.tables import Row, read_table, read_text, refuse_rows
from reviewqueue.workflows.kinds import Lesson
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import compiled

MAX_ROWS = 10_000


class LessonForm(forms.Form):
    """One lesson. Once the form is valid, it is in `lessons`."""

    def __init__(self, workflow: Workflow, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.workflow, self.columns = workflow, workflow.recipe.lesson_columns
        self.lessons: list[Lesson] = []
        for place, column in enumerate(self.columns):
            widget = None if place else forms.Textarea({"rows": 4})
            self.fields[column] = Text(label=column.capitalize(), required=False, widget=widget)

    def clean(self) -> None:
        try:
            self.lessons = [] if self.errors else [self.lesson(self.cleaned_data)]
        except ValueError as error:
            self.add_error(None, f"This cannot be saved: {error}")

    def lesson(self, cells: dict[str, str]) -> Lesson:
        assert self.workflow.recipe.lesson_from_row
        return self.workflow.recipe.lesson_from_row(compiled(self.workflow.live_id).guard, cells)


class ImportForm(LessonForm):
    """Many: typed, from a text file or from a CSV file. The other fields fill what a row leaves empty."""

    def __init__(self, workflow: Workflow, *args: Any) -> None:
        super().__init__(workflow, *args)
        self.fields[self.columns[0]].help_text = "Each line becomes an entry."
        self.fields["file"] = forms.FileField(
            label="Or import a file",
            required=False,
            widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.md"}),
            help_text=f"Text, or CSV with the headings {' and '.join(self.columns)}.",
        )

    def clean(self) -> None:
        if self.errors:
            return
        shared = {column: self.cleaned_data[column] for column in self.columns[1:]}
        found: dict[str, tuple[int, Lesson]] = {}
        faults = {}
        for row in self._rows():
            try:
                lesson = self.lesson(shared | {name: cell for name, cell in row.cells.items() if cell})
            except ValueError as error:
                faults[row.number] = str(error)
                continue
            number, earlier = found.setdefault(lesson.key, (row.number, lesson))
            if repr(earlier.data).casefold() != repr(lesson.data).casefold():
                faults[row.number] = f"it would take the place of row {number}. Keep one of the two."
        refuse_rows(faults)
        self.lessons = [lesson for _, lesson in found.values()]

    def _rows(self) -> list[Row]:
        first, file = self.columns[0], self.cleaned_data["file"]
        if bool(file) == bool(self.cleaned_data[first]):
            raise forms.ValidationError("Type something or choose a file, one of the two.")
        text = read_text(file) if file else self.cleaned_data[first]
        if file and file.name.lower().endswith((".csv", ".tsv")):
            return read_table(text, {column: column for column in self.columns}, [first], MAX_ROWS)
        lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
        if not 0 < len(lines) <= MAX_ROWS:
            raise forms.ValidationError(f"Add from 1 to {MAX_ROWS:,} lines at a time.")
        return [Row(number, {first: line}, {}) for number, line in lines]
