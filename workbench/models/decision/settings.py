"""The settings that several ways of deciding share."""

from typing import Annotated

from workbench.core.settings import Setting
from workbench.core.words import _

Unit = Annotated[str, Setting(_("Unit"), _("Written with every figure, such as € or hours."))]
Losses = Annotated[bool, Setting(_("Figures are costs"), _("Less is better: the figures are losses."))]
